# The search's margins and weights. training/tune.py finds their values by playing.

cdef struct U3tTuning:
    # Margins are shares of the change that the network expects a search to make to its score.
    int above  # a guess this many 64ths of it above the window is taken for the score ...
    int above_per_depth
    int below  # ... and so is one this far below it ...
    int below_per_depth
    int prune_depth  # ... up to this depth in a null window ...
    int pv_prune_depth  # ... or this depth in a wider one ...
    int trust_depth  # ... and up to this depth, without asking the table first
    int caution  # sixteenths of the way that such a score is drawn back to the window
    int window  # the root's first, on each side of the last score
    # What earlier searches added to the guess, in 1024ths, where they had the same ...
    int grid_correction  # ... won boards
    int board_correction  # ... board to play in
    int move_correction  # ... board played in
    int correction_rate
    # Sixteenths of a depth that a move after the first loses.
    int reduction
    int late_reduction  # more by its place and the depth
    int doubt_reduction  # more by its doubt, which is how far its rank is below the highest ...
    int deep_doubt_reduction  # ... and by that and the depth
    int gap_reduction  # more by how far its guess falls short
    int choice_credit  # less for each doubling of the node's moves
    int least_depth  # that a reduction leaves
    int skip_doubt  # a move in more doubt than this is not searched
    int skip_doubt_per_depth
    int gap_doubt  # less, by how far the node's guess falls short
    int most_gap  # a guess counts as at most so many sixteenths of the change short ...
    int most_lead  # ... or ahead
    int root_reduction  # whole depths, for the root's moves after the second
    int unknown_depth  # from this depth, a node with no move in the table loses one
    int few_moves  # with no more moves than this, the first gains a depth
    int sharing_depth  # from this depth, threads share out the moves after the first
    int history_rank  # what a move's history adds to the network's rank ...
    int marks_rank  # ... and its history in a board with the same marks
    int bonus  # to the history of a move that ends a search, by depth


cdef U3tTuning TUNING = U3tTuning(
    above=26,
    above_per_depth=22,
    below=11,
    below_per_depth=116,
    prune_depth=13,
    pv_prune_depth=6,
    trust_depth=5,
    caution=8,
    window=37,
    grid_correction=43,
    board_correction=149,
    move_correction=84,
    correction_rate=10,
    reduction=42,
    late_reduction=26,
    doubt_reduction=15,
    deep_doubt_reduction=7,
    skip_doubt=255,
    skip_doubt_per_depth=141,
    gap_reduction=11,
    gap_doubt=40,
    most_gap=131,
    most_lead=44,
    choice_credit=16,
    least_depth=4,
    root_reduction=4,
    unknown_depth=7,
    few_moves=5,
    sharing_depth=5,
    history_rank=174,
    marks_rank=106,
    bonus=198,
)

# The search's margins and weights. training/tune.py finds their values by playing.

cdef struct U3tTuning:
    # A node's spread says how far a search is likely to move the network's guess. 64 is usual.
    int spread
    int closed_spread  # more for each closed board ...
    int threat_spread  # ... for each side that needs one board for its line ...
    int urgent_spread  # ... and for each that one mark would give that board
    int most_spread
    # The margins are for the usual spread.
    int above  # a guess this far above the window is taken for the score ...
    int above_per_depth
    int below_per_depth  # ... and so is one this far below it ...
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
    int gap_reduction  # more by how far its guess falls short ...
    int most_gap_reduction  # ... up to this
    int history_credit  # less by its history
    int pv_credit  # less in a wide window
    int least_depth  # that a reduction leaves
    int root_reduction  # whole depths, for the root's moves after the second
    int unknown_depth  # from this depth, a node with no move in the table loses one
    int few_moves  # with no more moves than this, the first gains a depth
    int ranking_depth  # from this depth the network puts the moves in order
    int sharing_depth  # from this depth, threads share out the moves after the first
    int take_rank  # for a move that wins a board
    int free_rank  # against one that gives a free move
    int gift_rank  # against one that lets the other side win a board
    int bonus  # to the history of a move that ends a search, by depth


cdef U3tTuning TUNING = U3tTuning(
    spread=16,
    closed_spread=19,
    threat_spread=21,
    urgent_spread=36,
    most_spread=205,
    above=41,
    above_per_depth=36,
    below_per_depth=97,
    prune_depth=11,
    pv_prune_depth=5,
    trust_depth=3,
    caution=7,
    window=53,
    grid_correction=47,
    board_correction=130,
    move_correction=36,
    correction_rate=14,
    reduction=13,
    late_reduction=33,
    gap_reduction=10,
    most_gap_reduction=130,
    history_credit=40,
    pv_credit=12,
    least_depth=2,
    root_reduction=3,
    unknown_depth=4,
    few_moves=6,
    ranking_depth=6,
    sharing_depth=5,
    take_rank=1050,
    free_rank=6300,
    gift_rank=420,
    bonus=190,
)

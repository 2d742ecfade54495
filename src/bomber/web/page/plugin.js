// A game's own page files lie beside these, and its plugin.js replaces this one. It may export:
//
// makeStage(signal, isLarge)                its board: { element, show(frame, about, context) }
// sideCards(frames, stage, seek, signal)    more for the side panel: { elements, show }
// playControls(playhead, stage, signal)     a person's controls: { element, legend, show }
// badge(seat)                               a seat's symbol
// actionText(action)                        an action as people read it
// seatState(scene, seat)                    { dead, tag, kit }, for the seat's row
// remark(scene)                             a line among the side panel's remarks
// deathText(mark, labelOf)                  a death as people read it; `labelOf` names a seat
// REASONS                                   the words for each of its own reasons why a game ends
// showAnalysis(page, place, game, signal)   its analysis board
export {};

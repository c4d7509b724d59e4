// Arithmetic: all that `Ranges` needs.
export { contains, equals, overlaps } from "../entries/compare";
export { beginDraft, finishDraft, normalize, normalizeAnyOrder, resort, withPairs } from "../entries/draft";
export { assign, change } from "../entries/in-place";
export { addRow, intern, reindex } from "../entries/intern";
export { intersect, minus, plus } from "../entries/merge";
export { changeRange, has, highest, lowest } from "../entries/one-list";
export { pack, unpack } from "../entries/parcel";
export { total } from "../entries/quantities";
export { validate } from "../entries/validate";
export { allocate, resetArena } from "../memory";
export { combine, listsEqual, listsOverlap } from "../ranges/algebra";
export { amend, keepMembers, keepWholeRuns, pick } from "../ranges/pick";
export { sortPairs } from "../sort";

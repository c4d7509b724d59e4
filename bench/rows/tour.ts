// The rows that npm start and the page have time for. They need nothing from Node or from bench/peers.
import { NODE_BITMAPS } from "../contestants/node-bitmap.js";
import { onlyPublished } from "../published.js";
import type { Row } from "../row.js";
import { TASK_ROWS } from "./arithmetic.js";
import { METHOD_ROWS } from "./methods.js";
import { PORT_ROWS } from "./ports.js";
import { rangeRows, sparseRows } from "./ranges.js";
import { ROUND_ROWS } from "./rounds.js";

const only = (pattern: RegExp, rows: Row[]): Row[] => onlyPublished(rows.filter(({ name }) => pattern.test(name)));

/** Every rival of these runs beside ours. */
export const LIVE_ROWS: Row[] = [
  ...onlyPublished(TASK_ROWS),
  ...only(/subtract|contains/, sparseRows({})),
  ...only(/^ranges-(subtract|contains)/, rangeRows(NODE_BITMAPS)),
  ...onlyPublished(PORT_ROWS),
  ...only(/mixed/, ROUND_ROWS),
];

export const RECORDED_ROWS: Row[] = only(/mixed/, METHOD_ROWS);

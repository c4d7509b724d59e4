import { EARLIER, type Result, type Run } from "../row.js";
import { isShort, threeDigits, withMargin } from "./format.js";
import { markdown } from "./table.js";

/** A run against an earlier commit. */
export function comparison({ machine, results, failures }: Run, commit: string): string {
  const earlierIn = ({ rivals }: Result) => rivals.find(({ name }) => name === EARLIER);
  const lines = results.map((result) => {
    const earlier = earlierIn(result);
    const rest = earlier ? [withMargin(earlier), `${threeDigits(earlier.ratio)}×`] : ["cannot run it", ""];
    return [result.name, withMargin(result), ...rest];
  });
  const slower = results.filter((result) => earlierIn(result) && isShort(earlierIn(result)!)).map(({ name }) => name);
  return [
    `${machine}. Above 1×, today's code is the faster.`,
    markdown({ header: ["Row", "Now", `At ${commit}`, "Speed"], lines }),
    ...results.flatMap(({ name, whyNotEarlier }) => (whyNotEarlier ? `${name}: ${whyNotEarlier}` : [])),
    `More than 10% slower: ${slower.join(", ") || "none"}.`,
    ...failures.map((failure) => `Failed: ${failure}`),
  ].join("\n\n");
}

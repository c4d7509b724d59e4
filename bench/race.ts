import { ONE_OPERAND, type Turn } from "./measure.js";
import { EARLIER, nameOf, NEIGHBOUR, OURS, type Result, type Rival, type Row, type Timing } from "./row.js";

/** The timings of one row's contestants. Each one's middle run counts, and of its variants the fastest. */
export class Race {
  readonly row: Row;
  private readonly runs = new Map<string, Timing[]>();
  private expected: string | undefined;
  private whyNotEarlier: string | undefined;

  constructor(row: Row) {
    this.row = row;
    this.expected = row.expected;
  }

  /** Times every contestant, or else ours and these rivals once more. Throws if answers differ. */
  async run(takeTurn: Turn, rivals?: readonly string[]): Promise<void> {
    const labels = rivals
      ? [OURS, ...rivals].flatMap((name) => this.fastest(name) ?? [])
      : Object.keys(this.row.contestants);
    if (this.row.onOneOperand) labels.push(ONE_OPERAND);
    for (const label of labels) {
      try {
        await this.time(takeTurn, label);
      } catch (error) {
        if (nameOf(label) !== EARLIER) throw error;
        this.whyNotEarlier = (error as Error).message;
      }
    }
  }

  result(): Result {
    const { name, contestants, targets, onOneOperand } = this.row;
    const ours = this.middle(this.fastest(OURS)!);
    const others = [...new Set(Object.keys(contestants).map(nameOf))].filter(
      (other) => other !== OURS && this.fastest(other),
    );
    const rivals = others.map((other): Rival => {
      const timing = this.middle(this.fastest(other)!);
      return { name: other, ...timing, ratio: timing.ns / ours.ns, target: targets?.[other] };
    });
    return {
      name,
      ...ours,
      nsOnOneOperand: onOneOperand && this.middle(ONE_OPERAND).ns,
      rivals,
      whyNotEarlier: this.whyNotEarlier,
    };
  }

  private async time(takeTurn: Turn, label: string): Promise<void> {
    const { answer, ...timing } = await takeTurn(this.row, label);
    if (label !== NEIGHBOUR && label !== ONE_OPERAND && answer !== (this.expected ??= answer)) {
      throw new Error(`${label} answered ${answer.slice(0, 200)}, not ${this.expected.slice(0, 200)}`);
    }
    const runs = [...(this.runs.get(label) ?? []), timing].sort((a, b) => a.ns - b.ns);
    this.runs.set(label, runs);
  }

  private middle(label: string): Timing {
    const runs = this.runs.get(label)!;
    const [lower, upper] = [runs[(runs.length - 1) >> 1]!, runs[runs.length >> 1]!];
    return { ns: (lower.ns + upper.ns) / 2, margin: Math.max(lower.margin, upper.margin) };
  }

  /** The label of this contestant's fastest variant. A recorded one has none. */
  private fastest(name: string): string | undefined {
    const labels = [...this.runs.keys()].filter((label) => nameOf(label) === name);
    return labels.sort((a, b) => this.middle(a).ns - this.middle(b).ns)[0];
  }
}

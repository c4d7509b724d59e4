// uvu exits with 0 when a suite is never run, or a test never settles. Declaring suites here rules both out.
import { suite } from "uvu";

const counts = { declared: 0, passed: 0, failed: 0, skipped: 0 };

export function describe(name, declare) {
  const tests = suite(name);
  const test = (title, body) => {
    counts.declared++;
    tests(title, async () => {
      counts.failed++;
      await body();
      counts.failed--;
      counts.passed++;
    });
  };
  test.if = (condition, title, body) => (condition ? test(title, body) : counts.skipped++);
  declare(test);
  tests.run();
}

process.on("exit", () => {
  const { declared, passed, failed, skipped } = counts;
  console.log(`${passed} passed, ${failed} failed, ${skipped} skipped`);
  if (declared === 0 || passed < declared) process.exitCode = 1;
});

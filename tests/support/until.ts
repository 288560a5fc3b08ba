import assert from "node:assert/strict";

/** How long a test waits for something before it fails. */
export const PATIENCE_MS = 60_000;

/** Polls until `holds` gives something truthy, and returns that. A condition that never holds fails the test. */
export async function until(holds) {
  const deadline = performance.now() + PATIENCE_MS;
  while (true) {
    const found = await holds();
    if (found) return found;
    assert.ok(performance.now() < deadline, `never held: ${holds}`);
    await new Promise((resume) => setTimeout(resume, 20));
  }
}

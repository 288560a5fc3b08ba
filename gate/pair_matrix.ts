// One new model, or one renamed prompt, changes the label of a whole row of a matrix.
import type { Heading, Suite } from "../suite/types.ts";

type Labels = Map<string, string | undefined>;
type Likeness = (mine: Heading, theirs: Heading) => boolean;

/** The surest first. A name that someone chose stands for a role, whatever now fills it. A number does not. */
const LIKENESSES: Likeness[] = [
  (a, b) => a.name === b.name && (!a.numbered || !b.numbered || a.content === b.content),
  (a, b) => a.content === b.content,
  (a, b) => a.name === b.name,
];

/** Each target of a matrix asks for the same pairs. */
const known = new WeakMap<Suite, WeakMap<Suite, Labels>>();

/** For each label of one matrix, that of the same prompt and provider in another. Empty unless both suites are one. */
export function pairedInMatrix(home: Suite, other: Suite): Labels {
  return known.getOrInsertComputed(home, () => new WeakMap()).getOrInsertComputed(
    other,
    () => pairedLabels(home, other),
  );
}

function pairedLabels(home: Suite, other: Suite): Labels {
  const [mine, theirs] = [home, other].map(({ matrix }) => [...matrix ?? []]);
  const axes = [0, 1, 2].map((axis) =>
    pairedNames(mine.map(([, headings]) => headings[axis]), theirs.map(([, headings]) => headings[axis]))
  );
  const labels = new Map(theirs.map(([label, headings]) => [JSON.stringify(headings.map(({ name }) => name)), label]));
  return new Map(mine.map(([label, headings]) => [
    label,
    labels.get(JSON.stringify(headings.map(({ name }, axis) => axes[axis].get(name)))),
  ]));
}

function pairedNames(home: Heading[], other: Heading[]): Map<string, string> {
  const [mine, theirs] = [home, other].map((all) => new Map(all.map((heading) => [heading.name, heading])));
  const pairs = new Map<string, string>();
  const isSoleLeftover: Likeness = () => mine.size === 1 && theirs.size === 1;
  for (const isLike of [...LIKENESSES, isSoleLeftover]) {
    for (const heading of mine.values()) {
      const like = theirs.values().find((one) => isLike(heading, one));
      if (!like) continue;
      pairs.set(heading.name, like.name);
      mine.delete(heading.name);
      theirs.delete(like.name);
    }
  }
  return pairs;
}

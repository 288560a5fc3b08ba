/** A text to look for, which also counts as found when only `shortest` of its characters in a row are there. */
export interface Wanted {
  text: string;
  shortest: number;
}

/** Where a wanted text, or a part of it, was found. */
export interface Found<T> {
  wanted: T;
  start: number;
  end: number;
}

const ANCHOR_LENGTH = 4;

/** Finds long parts of many texts in one pass: it searches for short anchors, and grows each hit in both directions. */
export class PartFinder<T extends Wanted> {
  readonly #anchors = new Map<string, { wanted: T; offset: number }[]>();
  readonly #anyAnchor: RegExp;

  constructor(all: T[]) {
    for (const wanted of all) {
      // Every part that is long enough holds one of these anchors whole.
      const step = wanted.shortest - ANCHOR_LENGTH + 1;
      for (let offset = 0; offset + ANCHOR_LENGTH <= wanted.text.length; offset += step) {
        this.#anchors.getOrInsert(wanted.text.slice(offset, offset + ANCHOR_LENGTH), []).push({ wanted, offset });
      }
    }
    this.#anyAnchor = new RegExp([...this.#anchors.keys()].map((anchor) => RegExp.escape(anchor)).join("|"), "g");
  }

  /** The parts in `text`, from the left and then longest first. They may overlap. */
  find(text: string): Found<T>[] {
    const found: Found<T>[] = [];
    let foundUntil: Map<T, number> | undefined;
    for (let hit; (hit = this.#anyAnchor.exec(text));) {
      this.#anyAnchor.lastIndex = hit.index + 1;
      for (const { wanted, offset } of this.#anchors.get(hit[0])!) {
        if (hit.index + ANCHOR_LENGTH <= (foundUntil?.get(wanted) ?? 0)) continue;
        const shift = hit.index - offset;
        const agreesAt = (at: number): boolean => text[at] !== undefined && text[at] === wanted.text[at - shift];
        let [start, end] = [hit.index, hit.index + ANCHOR_LENGTH];
        while (agreesAt(start - 1)) start--;
        while (agreesAt(end)) end++;
        if (end - start < wanted.shortest) continue;
        found.push({ wanted, start, end });
        (foundUntil ??= new Map()).set(wanted, end);
      }
    }
    return found.length < 2 ? found : found.sort((a, b) => a.start - b.start || b.end - a.end);
  }
}

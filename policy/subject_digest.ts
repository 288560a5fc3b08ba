// An exception can name its subject by digest. That keeps a private subject out of the policy, and a `*` literal.

const PREFIX = "sha256:";
const DIGEST = /^sha256:[0-9a-f]{32}$/;

export type Digester = (subject: string) => string;

export function isDigest({ subject = "" }: { subject?: string }): boolean {
  return DIGEST.test(subject);
}

/** `node:crypto` is slow to load, so only a policy that holds a digest pays for it. */
export async function loadDigester(): Promise<Digester> {
  const { createHash } = await import("node:crypto");
  return (subject) => PREFIX + createHash("sha256").update(subject).digest("hex").slice(0, 32);
}

import { DatabaseSync } from "node:sqlite";
import type { AliasMove, AliasStore } from "@driftgate/driftgate/prompts";

const SCHEMA = `
  PRAGMA busy_timeout = 30000;
  CREATE TABLE IF NOT EXISTS moves (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, alias TEXT NOT NULL, version INTEGER NOT NULL, move TEXT NOT NULL
  );
  CREATE INDEX IF NOT EXISTS moves_by_alias ON moves (name, alias, id);`;

const LAST_MOVE = "FROM moves WHERE name = :name AND alias = :alias ORDER BY id DESC LIMIT 1";

/** Aliases in a SQLite database. An alias points where its last row does, so it cannot disagree with its history. */
export function sqliteAliases(path: string): AliasStore & Disposable {
  const database = new DatabaseSync(path);
  database.exec(SCHEMA);
  const last = database.prepare(`SELECT move ${LAST_MOVE}`);
  const all = database.prepare("SELECT move FROM moves WHERE name = ? ORDER BY id");
  // One statement is one transaction: nobody writes between the comparison and the insert.
  const insertIfExpected = database.prepare(`
    INSERT INTO moves (name, alias, version, move)
    SELECT :name, :alias, :to, :move WHERE (SELECT version ${LAST_MOVE}) IS :expected`);
  const parse = (row: Record<string, unknown>): AliasMove => JSON.parse(row.move as string);

  return {
    get: (name, alias) => last.all({ name, alias }).map(parse).at(0),
    history: (name) => all.all(name).map(parse),
    move(move, expected) {
      const { name, alias, to } = move;
      return insertIfExpected.run({ name, alias, to, expected, move: JSON.stringify(move) }).changes === 1;
    },
    [Symbol.dispose]: () => database.close(),
  };
}

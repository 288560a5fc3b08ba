/**
 * Grades one reply. An assertion is compiled once from what a suite writes, and then says of each reply that it passed,
 * that it failed, or that it cannot tell, which is an error.
 *
 * @module
 */
export { compileAssertion } from "./compile.ts";
export { gradeReply } from "./grade.ts";
export type {
  Assertion,
  AssertionSpec,
  Grade,
  Grading,
  GradingContext,
  Judgement,
  ScriptQuestion,
  SeenTurn,
} from "./types.ts";

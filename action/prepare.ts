// The first step: settles what the pull request is compared with and whose policy judges it, before its code runs.
import { approvalOf } from "./approval.ts";
import { baseCommit } from "./base_commit.ts";
import { input, isOn, readEvent, setOutputs, step, variable } from "./runner.ts";

await step(async () => {
  const event = readEvent();
  const base = await baseCommit(event);
  const approval = await approvalOf(event, { label: input("approval-label"), selfApproval: isOn("self-approval") });
  console.log(approval.note);
  Deno.writeTextFileSync(variable("GITHUB_STEP_SUMMARY"), `${approval.note}\n`, { append: true });
  // Anyone can download the artifacts of a public repository.
  const upload_outputs = input("upload-outputs") ? isOn("upload-outputs") : event.repository?.private === true;
  setOutputs({ base, upload_outputs, ...approval });
});

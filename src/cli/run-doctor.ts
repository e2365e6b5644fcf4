import { type Diagnosis, diagnose } from "../doctor/doctor.js";
import { type ServeFlags, toConfig } from "./run-server.js";
import { EXIT_FAILED } from "./shared/failure.js";
import { Output } from "./shared/output.js";
import { counted } from "./shared/terminal-text.js";

const STATUS_WIDTH = 9;

function describe({ status, check, message, fix }: Diagnosis): string {
  const line = `${status.padEnd(STATUS_WIDTH)}${check}: ${message}`;
  return fix ? `${line}\n${" ".repeat(STATUS_WIDTH)}Fix: ${fix}` : line;
}

export async function runDoctor(
  flags: ServeFlags & { timeUrl?: string; json?: boolean },
): Promise<void> {
  const findings = await diagnose(toConfig(flags), flags.timeUrl);
  const count = (wanted: Diagnosis["status"]): number =>
    findings.filter(({ status }) => status === wanted).length;
  if (count("failed") > 0) process.exitCode = EXIT_FAILED;
  const summary = `${counted(count("failed"), "failure")}, ${counted(count("warning"), "warning")}, ${count("skipped")} skipped.`;
  await new Output(flags.json ?? false).result(
    findings,
    [...findings.map(describe), "", summary].join("\n"),
  );
}

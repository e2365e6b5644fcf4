// Times `waybill --help` beside a bare `node`, and fails unless it takes under twice as long.
// Run `npm run build` first.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const ROUNDS = 41;
const waybill = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const COMMANDS = {
  "node -e 0": ["-e", "0"],
  "waybill --help": [waybill, "--help"],
  "waybill endpoints --help": [waybill, "endpoints", "--help"],
};

function millisecondsOf(args) {
  const start = performance.now();
  execFileSync(process.execPath, args);
  return performance.now() - start;
}

// They alternate, so that a change in the machine's load falls on all.
const rounds = Array.from({ length: ROUNDS }, () => Object.values(COMMANDS).map(millisecondsOf));
const medianOf = (index) => rounds.map((round) => round[index]).sort((a, b) => a - b)[ROUNDS >> 1];

console.table(
  Object.keys(COMMANDS).map((command, index) => ({
    command,
    ms: Number(medianOf(index).toFixed(1)),
    "times a bare node": Number((medianOf(index) / medianOf(0)).toFixed(2)),
  })),
);
if (medianOf(1) >= 2 * medianOf(0)) process.exitCode = 1;

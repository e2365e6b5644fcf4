import { execFileSync } from "node:child_process";
import { WAYBILL } from "../rig/node.mjs";
import { against } from "../rig/table.mjs";
import { alternate, millisecondsOf } from "../rig/timing.mjs";

const COMMANDS = [
  ["-e", "0"],
  [WAYBILL, "--help"],
  [WAYBILL, "endpoints", "--help"],
];

export const commandLine = {
  name: "command-line",
  about: "waybill --help beside a bare node",
  needs: "no store",
  async run({ scaled, atMost, note }) {
    const measures = COMMANDS.map((args) => async () => ({
      ms: await millisecondsOf(() => execFileSync(process.execPath, args)),
    }));
    const medians = await alternate(measures, { rounds: scaled(21), warmUps: 1 });
    const [bare, help, deeper] = medians.map(({ ms }) => ms);
    atMost("--help, over a bare node", help / bare, 2, "×", against(help, bare, " ms"));
    note("endpoints --help, over a bare node", deeper / bare, "×", against(deeper, bare, " ms"));
  },
};

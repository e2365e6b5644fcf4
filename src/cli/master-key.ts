import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import type { MasterKeyStatus } from "../client/index.js";
import { apiCommand, commandGroup } from "./shared/api-command.js";

const POLL_MS = 250;

function describe(status: MasterKeyStatus): string {
  const { fingerprint, retiring_fingerprint: retiring, endpoints_to_reseal: remaining } = status;
  return [
    `Secrets are sealed under the master key ${fingerprint}.`,
    retiring === null
      ? "No other key is needed, except by a backup from before a rotation."
      : `The old key ${retiring} is still needed. Endpoints to reseal: ${remaining}.`,
    ...status.nodes.map(({ name, fingerprints }) => `  ${name} has ${fingerprints.join(", ")}`),
  ].join("\n");
}

function nextSteps({ source }: MasterKeyStatus): string {
  return source === "file"
    ? "Copy the data folder's new master.key to a safe place. The old key moves to a master.key.retired file: take it away, and keep it with its backups."
    : "Now set WAYBILL_MASTER_KEY to the new key, and unset WAYBILL_NEW_MASTER_KEY, wherever a server starts. The old key alone starts none.";
}

const status = apiCommand({
  usage: "status",
  description: "tell which master keys are needed, and which nodes have them",
  examples: ["waybill master-key status"],
  async run({ waybill, output }) {
    const found = await waybill.masterKey.get();
    await output.result(found, describe(found));
  },
});

const rotate = apiCommand({
  usage: "rotate",
  description: "seal all secrets under a new master key, and wait until the old one can go",
  notes: `Where the data folder holds the key, the server makes the new one. Otherwise it is this
command's WAYBILL_NEW_MASTER_KEY, or the server's. On PostgreSQL, every node needs it first.`,
  examples: [
    "waybill master-key rotate",
    'WAYBILL_NEW_MASTER_KEY="$(cat new.key)" waybill master-key rotate',
  ],
  async run({ waybill, output }) {
    let found = await waybill.masterKey.rotate({ key: process.env.WAYBILL_NEW_MASTER_KEY });
    output.note("The rotation has begun. It goes on even if this command is stopped.");
    while (found.retiring_fingerprint !== null) {
      await sleep(POLL_MS);
      found = await waybill.masterKey.get();
    }
    await output.result(found, describe(found));
    output.note(nextSteps(found));
  },
});

export function masterKeyCommand(): Command {
  return commandGroup(
    "master-key",
    [status, rotate],
    ["waybill master-key status", "waybill master-key rotate"],
  );
}

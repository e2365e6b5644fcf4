import { Option } from "commander";
import { apiCommand } from "../shared/api-command.js";
import { parseSeconds } from "../shared/times.js";

export const rotateSecret = apiCommand<{ secret?: string; overlap?: number }>({
  usage: "rotate-secret <id>",
  description: "replace the signing secret, and print the new one this once",
  options: [
    new Option("--secret <secret>", "use this one, and do not generate one"),
    new Option(
      "--overlap <time>",
      "how long the old one signs too, where the profile allows it",
    ).argParser(parseSeconds),
  ],
  examples: ["waybill endpoints rotate-secret ENDPOINT_ID --overlap 1h"],
  async run(session, { secret, overlap }, [id]) {
    const body = { secret, overlap_seconds: overlap };
    const rotation = await session.waybill.endpoints.rotateSecret(await session.tenant(), id, body);
    await session.output.result(rotation, rotation.secret);
    session.output.note(`This is version ${rotation.key_version}. It is shown only this once.`);
  },
});

export const clearSecret = apiCommand({
  usage: "clear-secret <id>",
  description: "deliver unsigned, where the profile allows it",
  examples: ["waybill endpoints clear-secret ENDPOINT_ID"],
  async run(session, _flags, [id]) {
    await session.waybill.endpoints.clearSecret(await session.tenant(), id);
    await session.output.result({ id, secret: null }, `The endpoint ${id} is now unsigned.`);
  },
});

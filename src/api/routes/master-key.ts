import type { Static } from "@sinclair/typebox";
import { invalid } from "../../base/refusal.js";
import type { MasterKeyStatus } from "../../rotation/master-keys.js";
import { decodeMasterKey } from "../../secrets/key-file.js";
import { actorOf } from "../actor.js";
import { OPERATOR, type Route, route } from "../route.js";
import { MasterKeyAnswer, MasterKeyRotationInput } from "../schemas/master-key.js";

function showStatus(status: MasterKeyStatus): Static<typeof MasterKeyAnswer> {
  return {
    fingerprint: status.sealing,
    source: status.source,
    retiring_fingerprint: status.retiring,
    endpoints_to_reseal: status.remaining,
    nodes: status.nodes.map((it) => ({ name: it.node, fingerprints: it.fingerprints.split(",") })),
  };
}

function checkedKey(text: string): Buffer {
  const key = decodeMasterKey(text);
  if (key) return key;
  const message = "key must be 32 bytes in Base64. Make one with: openssl rand -base64 32";
  throw invalid(message).about("key");
}

export const masterKeyRoutes: Route[] = [
  route({
    name: "getMasterKey",
    method: "GET",
    path: "/master-key",
    summary: "Tell which master keys are needed, and which nodes have them",
    roles: OPERATOR,
    answers: { 200: MasterKeyAnswer },
    async handle(_call, { masterKeys }) {
      return { status: 200, body: showStatus(await masterKeys.status()) };
    },
  }),
  route({
    name: "rotateMasterKey",
    method: "POST",
    path: "/master-key/rotate",
    summary: "Seal all secrets under a new master key",
    description: "The old key is needed until `retiring_fingerprint` is null.",
    roles: OPERATOR,
    body: MasterKeyRotationInput,
    answers: { 202: MasterKeyAnswer },
    async handle(call, { masterKeys }) {
      const { key } = call.body;
      await masterKeys.rotate(key === undefined ? undefined : checkedKey(key), actorOf(call));
      return { status: 202, body: showStatus(await masterKeys.status()) };
    },
  }),
];

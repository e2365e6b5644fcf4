import { Type } from "@sinclair/typebox";
import { Closed, Nullable, OneOf } from "./keywords.js";

export const MasterKeyRotationInput = Closed({
  key: Type.Optional(
    Type.String({
      description:
        "32 bytes in Base64. By default the server's `WAYBILL_NEW_MASTER_KEY`, or a generated one where the data folder holds the key.",
    }),
  ),
});

export const MasterKeyAnswer = Closed(
  {
    fingerprint: Type.String({ description: "Of the key that seals." }),
    source: OneOf(["file", "variable"]),
    retiring_fingerprint: Nullable(
      Type.String({ description: "Of the old key, for as long as it is needed." }),
    ),
    endpoints_to_reseal: Type.Integer(),
    nodes: Type.Array(Closed({ name: Type.String(), fingerprints: Type.Array(Type.String()) })),
  },
  { title: "MasterKey" },
);

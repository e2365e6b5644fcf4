// Compiled against the packed kit by receiver-package.test.ts.
import { type VerifyOptions, verify } from "waybill-receiver";

declare const request: Omit<VerifyOptions, "profile">;
declare function expectType<T>(value: T): void;

const task = verify({ ...request, profile: "suparse" });
expectType<string>(task.payload.team_id);
if (task.type === "task.completed" && task.payload.data.result_mode === "reference") {
  expectType<string>(task.payload.data.results_url);
  // @ts-expect-error A reference result has no documents.
  expectType(task.payload.data.documents);
}
if (task.type === "credit.exhausted") {
  // @ts-expect-error It is a number.
  expectType<string>(task.payload.data.granted);
}
if (task.type === "invoice.paid") {
  expectType<string>(task.id);
  expectType<number>((task.payload.data as { total: number }).total);
}

const flat = verify({ ...request, profile: "plainterms" });
if (flat.type === "document.approved") {
  expectType<string>(flat.payload.document_id);
  // @ts-expect-error It may be absent.
  expectType<string>(flat.payload.download_url);
}
if (flat.type === "endpoint.test") expectType<true>(flat.payload.data.test);
if (flat.type === "invoice.paid") expectType<string>(flat.payload.organization_id);

expectType<Record<string, unknown>>(verify({ ...request, profile: String("standard") }).payload);

import { fixedAddresses, specialRange } from "../egress/addresses.js";
import { readFact } from "../store/installation.js";
import { type Finding, failed, ok, type Reader, warning } from "./finding.js";
import { fetchOnce, reasonOf } from "./network.js";

const SET_IT = "Set --public-url to the https:// address at which customers reach Waybill.";

function isOnlyForThisMachine(url: string): boolean {
  const [address] = fixedAddresses(new URL(url).hostname) ?? [];
  return (
    address !== undefined &&
    (specialRange(address) === "loopback" || /^(0\.0\.0\.0|::)$/.test(address))
  );
}

/** Waybill's own refusal of a call without a key shows that the URL leads to its API. */
async function probe(url: string): Promise<Finding> {
  const fix =
    "Start the server, and check the name, its certificate, and that the reverse proxy forwards every path.";
  try {
    const { status, headers } = await fetchOnce(`${url}/api/v1/me`);
    if (status !== 401 || !headers.has("x-request-id")) {
      return failed(`${url} answers, but not as Waybill's API does (HTTP ${status}).`, fix);
    }
    if ((await fetchOnce(`${url}/readyz`)).status !== 503)
      return ok(`${url} leads to a Waybill server.`);
    return failed(
      `The server at ${url} is not ready.`,
      "Check its log, its disk and its database.",
    );
  } catch (error) {
    return failed(`${url} cannot be reached: ${reasonOf(error)}.`, fix);
  }
}

export async function checkPublicUrl(
  reader: Reader | undefined,
  given: string | undefined,
): Promise<Finding[]> {
  const url = given ?? (reader && (await readFact(reader, "public_url")));
  if (!url) return [warning("None is set, so links will have the listening address.", SET_IT)];
  if (isOnlyForThisMachine(url)) {
    const local = warning(`Links have ${url}, which works only on this machine.`, SET_IT);
    return given ? [await probe(url), local] : [local];
  }
  const plain = warning("It is plain HTTP, so keys travel unencrypted.", SET_IT);
  return [await probe(url), ...(url.startsWith("http:") ? [plain] : [])];
}

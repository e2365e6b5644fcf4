export type DownloadReason =
  | "missing_url"
  | "untrusted_origin"
  | "unauthorized"
  | "not_found"
  | "confirmation_required"
  | "unavailable"
  | "gone"
  | "not_ready"
  | "unexpected_answer";

/** Why results or a PDF could not be fetched. The message never holds the API key. */
export class DownloadError extends Error {
  override readonly name = "DownloadError";
  readonly reason: DownloadReason;
  /** The HTTP status, where there was an answer. */
  readonly status: number | undefined;

  constructor(reason: DownloadReason, message: string, status?: number) {
    super(message);
    this.reason = reason;
    this.status = status;
  }
}

interface ErrorBody {
  error?: { code?: unknown; message?: unknown };
  polling?: { state?: unknown };
}

const REMEDIES: Partial<Record<DownloadReason, string>> = {
  unauthorized: "Check that apiKey is a current key of the tenant that got the event.",
  not_found: "It was deleted or has expired, or apiKey belongs to another tenant.",
  confirmation_required:
    "Somebody must confirm the document first. Fetch it on its confirmation.received event.",
  unavailable:
    "It does not exist in the present state, so asking again helps only after a later event.",
  gone: "This is final: the document was rejected or erased.",
};

/** Turns an answer that is neither the resource nor a request to wait into its error. */
export async function explainAnswer(response: Response): Promise<DownloadError> {
  const { status } = response;
  const body = (await response.json().catch(() => null)) as ErrorBody | null;
  const reason = reasonFor(status, body);
  const said = typeof body?.error?.message === "string" ? ` (${body.error.message})` : "";
  const remedy = REMEDIES[reason] ?? "Try again later.";
  return new DownloadError(reason, `The platform answered ${status}${said}. ${remedy}`, status);
}

function reasonFor(status: number, body: ErrorBody | null): DownloadReason {
  if (status === 401 || status === 403) return "unauthorized";
  if (status === 404) return "not_found";
  if (status === 410) return "gone";
  if (status !== 409) return "unexpected_answer";
  const gated = [body?.error?.code, body?.polling?.state].includes("confirmation_required");
  return gated ? "confirmation_required" : "unavailable";
}

import { SECOND } from "../base/clock.js";

export const PATIENCE_MS = 10 * SECOND;

export async function fetchOnce(url: string): Promise<Response> {
  const response = await fetch(url, {
    redirect: "manual",
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  await response.body?.cancel();
  return response;
}

/** Node's fetch says only "fetch failed", and keeps what happened in `cause`. */
export function reasonOf(error: unknown): string {
  const { message, code } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
  return message.trim() || String(code);
}

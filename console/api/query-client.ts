import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { sessionState, setSessionState } from "../session/state.js";
import { isUnauthenticated } from "./errors.js";

function noticeEndedSession(error: Error): void {
  const { phase, session } = sessionState();
  if (phase !== "signed_in" || !isUnauthenticated(error)) return;
  setSessionState({ phase: "signed_out", session, notice: "Your session has ended." });
}

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: noticeEndedSession }),
  mutationCache: new MutationCache({ onError: noticeEndedSession }),
  defaultOptions: {
    // The API client retries by itself. A self-hosted server may be in reach of an "offline" browser.
    queries: { retry: false, networkMode: "always" },
    mutations: { gcTime: 0, networkMode: "always" },
  },
});

/** Waits for a change, and then until what is on screen shows it. */
export async function changing<Result>(change: Promise<Result>): Promise<Result> {
  const result = await change;
  await queryClient.invalidateQueries();
  return result;
}

/** For an answer that holds a secret, or leaves the page: nothing may hold it up. */
export function refreshInBackground(): void {
  void queryClient.invalidateQueries();
}

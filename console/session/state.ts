import { useSyncExternalStore } from "react";
import type { ConsoleSession } from "waybill/client";

export interface Session extends ConsoleSession {
  /** The spent token of the link that started it. */
  link?: string;
}

export interface SessionState {
  phase: "starting" | "signed_in" | "signed_out";
  /** It stays after it has ended, so that its pages can wait for the next with what was typed. */
  session?: Session | undefined;
  notice?: string;
}

const listeners = new Set<() => void>();
let state: SessionState = { phase: "starting" };

export function sessionState(): SessionState {
  return state;
}

export function setSessionState(next: SessionState): void {
  state = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useSessionState(): SessionState {
  return useSyncExternalStore(subscribe, sessionState);
}

export function identityOf(session: Session | undefined): string {
  return `${session?.role} ${session?.tenant_id}`;
}

// Pages are rendered anew for another identity, so these two need no subscription.
export function isOperator(): boolean {
  return state.session?.role === "operator";
}

export function canManage(): boolean {
  return isOperator() || state.session?.role === "admin";
}

import { api } from "../api/client.js";
import { isUnauthenticated, messageOf } from "../api/errors.js";
import { queryClient } from "../api/query-client.js";
import { identityOf, type Session, sessionState, setSessionState } from "./state.js";
import { IS_FRAMED, readStored, storageKey, writeStored } from "./storage.js";

const NAME = "session";
const SPENT_LINK = "This sign-in link has been used already, or has expired.";

// Each tab keeps its own session, and a new tab starts with the latest. A frame shares with nobody.
const AREAS = IS_FRAMED
  ? (["sessionStorage"] as const)
  : (["sessionStorage", "localStorage"] as const);

function storedSessions(): Session[] {
  return AREAS.flatMap((area) => JSON.parse(readStored(area, NAME) ?? "[]"));
}

function enter(session: Session): void {
  if (identityOf(session) !== identityOf(sessionState().session)) queryClient.clear();
  writeStored("sessionStorage", NAME, JSON.stringify(session));
  setSessionState({ phase: "signed_in", session });
}

/** With a key, which is never stored, or with a link's token. */
export async function signIn(token: string, link?: string): Promise<void> {
  const session = { ...(await api().console.createSession(token)), link };
  for (const area of AREAS) writeStored(area, NAME, JSON.stringify(session));
  enter(session);
}

export async function signOut(): Promise<void> {
  await api()
    .console.endSession()
    .catch((error: Error) => {
      if (!isUnauthenticated(error)) throw error;
    });
  for (const area of AREAS) writeStored(area, NAME, null);
  // Leaves nothing of the session in memory.
  location.replace(location.pathname);
}

function linkInAddress(): string | null {
  return new URLSearchParams(location.hash.slice(1)).get("token");
}

async function followLink(token: string): Promise<void> {
  // The token leaves the address, and so the browser's history, at once.
  history.replaceState(null, "", "#/");
  // A host page that reloads its frame gives the same link again.
  const started = storedSessions().find(({ link }) => link === token);
  if (started) return enter(started);
  writeStored("sessionStorage", NAME, null);
  await signIn(token, token).catch((error: Error) => {
    const notice = isUnauthenticated(error) ? SPENT_LINK : messageOf(error);
    setSessionState({ phase: "signed_out", notice });
  });
}

/** A link that is opened where the console is already changes only the fragment, and loads nothing. */
function restartForLink(event: PopStateEvent): void {
  if (linkInAddress() === null) return;
  event.stopImmediatePropagation();
  location.reload();
}

/** When this tab's session has ended, a link opened in another tab lets it go on. */
function resumeFromOtherTab({ key, newValue }: StorageEvent): void {
  const { phase, session } = sessionState();
  if (key !== storageKey(NAME) || !newValue || phase !== "signed_out") return;
  const other: Session = JSON.parse(newValue);
  if (identityOf(other) === identityOf(session)) enter(other);
}

export function startSession(): void {
  window.addEventListener("popstate", restartForLink);
  if (!IS_FRAMED) window.addEventListener("storage", resumeFromOtherTab);
  const token = linkInAddress();
  const stored = storedSessions().find(({ expires_at }) => Date.parse(expires_at) > Date.now());
  if (token !== null) void followLink(token);
  else if (stored) enter(stored);
  else setSessionState({ phase: "signed_out" });
}

import { Waybill } from "waybill/client";
import { sessionState } from "../session/state.js";

/** The console is served one folder below the server's root, wherever a proxy has put that. */
export const SERVER_URL = new URL("..", location.href).href;

/** The API, as the current session may call it. */
export function api(): Waybill {
  return new Waybill({ url: SERVER_URL, key: sessionState().session?.token, retries: 1 });
}

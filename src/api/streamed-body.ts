import type { IncomingMessage } from "node:http";
import { Refusal } from "../base/refusal.js";
import { brokeOff, declaredLength, refusePast } from "./request-body.js";

/** A request's body as it comes, for a route that keeps none of it in memory. */
export async function* streamedBody(
  message: IncomingMessage,
  maxBytes: number,
): AsyncGenerator<Buffer> {
  try {
    refusePast(maxBytes, declaredLength(message));
    let size = 0;
    for await (const piece of message.iterator({ destroyOnReturn: false })) {
      size += piece.length;
      refusePast(maxBytes, size);
      yield piece;
    }
  } catch (error) {
    throw error instanceof Refusal ? error : brokeOff();
  } finally {
    // The rest flows on unread, so that the sender gets to see the answer.
    message.resume();
  }
}

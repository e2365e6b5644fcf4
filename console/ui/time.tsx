import { type ReactNode, useEffect, useState } from "react";
import { formatRelative, formatTime, type TimeStyle } from "../text/format.js";

export function Time({ at, as = "second" }: { at: string; as?: TimeStyle }): ReactNode {
  return (
    <time dateTime={at} title={formatTime(at, "full")}>
      {formatTime(at, as)}
    </time>
  );
}

/** Such as "in 5 minutes". It keeps itself current. */
export function RelativeTime({ at }: { at: string }): ReactNode {
  const [text, setText] = useState(() => formatRelative(at, Date.now()));
  useEffect(() => {
    const update = (): void => setText(formatRelative(at, Date.now()));
    const timer = setInterval(update, 1000);
    update();
    return () => clearInterval(timer);
  }, [at]);
  return (
    <time dateTime={at} title={formatTime(at, "full")}>
      {text}
    </time>
  );
}

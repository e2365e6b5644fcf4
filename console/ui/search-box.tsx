import { Search } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import "./form.css";

const PAUSE_MS = 300;

interface SearchBoxProps {
  label: string;
  placeholder: string;
  value: string;
  /** Called when typing pauses. */
  onChange(value: string): void;
}

export function SearchBox({ label, placeholder, value, onChange }: SearchBoxProps): ReactNode {
  const [typed, setTyped] = useState<string>();
  const report = useEffectEvent(onChange);

  // Once the value has caught up, it leads again: the back button may change it.
  if (typed === value) setTyped(undefined);

  useEffect(() => {
    const timer = typed === undefined ? undefined : setTimeout(() => report(typed), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  return (
    <div className="search-box">
      <Search />
      <input
        className="input"
        type="search"
        aria-label={label}
        placeholder={placeholder}
        maxLength={256}
        spellCheck={false}
        value={typed ?? value}
        onChange={(event) => setTyped(event.target.value)}
      />
    </div>
  );
}

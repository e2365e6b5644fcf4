import recipes from "virtual:recipes";
import { type ReactNode, useState } from "react";
import type { Profile } from "waybill/client";
import { type Option, Segments } from "../ui/choices.js";
import { CodeBlock } from "../ui/code-block.js";
import { ShownOnce } from "../ui/shown-once.js";

type Language = keyof (typeof recipes)[string];

const LANGUAGES: Option<Language>[] = [
  { value: "js", label: "Node.js" },
  { value: "python", label: "Python" },
];

export function VerificationCode({ profile }: { profile: Profile }): ReactNode {
  const [language, setLanguage] = useState<Language>("js");
  const code = recipes[profile.name]?.[language];
  if (!code) {
    return (
      <p>
        <code>{profile.signature_header}</code> holds the HMAC of <code>{profile.signed_text}</code>
        . Check it against the raw body, before you parse it.
      </p>
    );
  }
  return (
    <div className="stack tight">
      <h3>Verify each request</h3>
      <p className="muted">
        Give <code>verify</code> the secret, the headers with lower-case names, and the body's raw
        bytes. It returns the event, or throws.
      </p>
      <CodeBlock
        label="Verification code"
        kind="source"
        text={code}
        heading={
          <Segments label="Language" options={LANGUAGES} value={language} onChange={setLanguage} />
        }
      />
    </div>
  );
}

interface NewSecretProps {
  secret: string;
  profile: Profile;
  onClose(): void;
}

export function NewSecretDialog({ secret, profile, onClose }: NewSecretProps): ReactNode {
  return (
    <ShownOnce title="Your signing secret" what="secret" value={secret} onClose={onClose}>
      <VerificationCode profile={profile} />
    </ShownOnce>
  );
}

import recipes from "virtual:recipes";
import { Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Profile } from "waybill/client";
import { type Option, Segments } from "../ui/choices.js";
import { CodeBlock } from "../ui/code-block.js";
import { ShownOnce } from "../ui/shown-once.js";
import { ProfileDownload } from "./profile-download.js";

type Language = keyof (typeof recipes)[string];

const LANGUAGES: Option<Language>[] = [
  { value: "js", label: "Node.js" },
  { value: "python", label: "Python" },
];

function kitCode({ name }: Profile): string {
  return `import { readProfile, verify } from "waybill/receiver";

const profile = readProfile("${name}.json");
const { id, type, payload, unverified } = verify({ profile, secret, headers, body });
`;
}

/** A platform's own profile has no recipe: the receiver kit reads its file. */
function KitCode({ profile }: { profile: Profile }): ReactNode {
  return (
    <div className="stack tight">
      <h3>Verify each request</h3>
      <p className="muted">
        <code>{profile.signature_header}</code> holds the HMAC of <code>{profile.signed_text}</code>
        . In Node.js, the receiver kit checks it: give it the profile's file and the body's raw
        bytes. It throws on a forgery, and <code>unverified</code> lists what the signature does not
        cover.
      </p>
      <CodeBlock label="Verification code" kind="source" text={kitCode(profile)} />
      <div className="row">
        <ProfileDownload name={profile.name} icon={Download}>
          Download {profile.name}.json
        </ProfileDownload>
      </div>
    </div>
  );
}

export function VerificationCode({ profile }: { profile: Profile }): ReactNode {
  const [language, setLanguage] = useState<Language>("js");
  const code = recipes[profile.name]?.[language];
  if (!code) return <KitCode profile={profile} />;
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

import { useEffect, useState } from "preact/hooks";
import { site } from "./clients.ts";

/** The name that the backend knows the visitor by. Empty for a new one, and until it answers. */
export function useKnownName(): string {
  const [name, setName] = useState("");
  useEffect(() => {
    site.getName({}).then((reply) => setName(reply.name), console.error);
  }, []);
  return name;
}

export function NameField({ known }: { known: string }) {
  return (
    <label class="field">
      Your name
      <input name="name" defaultValue={known} required maxLength={24} autocomplete="nickname" />
    </label>
  );
}

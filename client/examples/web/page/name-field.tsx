import { site } from "./backend.ts";
import { once, useLive } from "./use-live.ts";

const knownName = once((signal) => site.getName({}, { signal }));

export function NameField() {
  const known = useLive(knownName, []).value?.name;
  return (
    <label class="field">
      Your name
      <input name="name" defaultValue={known} required maxLength={24} autocomplete="nickname" />
    </label>
  );
}

import { useEffect } from "preact/hooks";
import { site } from "../backend.ts";
import { NameField } from "../name-field.tsx";
import type { Act } from "../use-action.ts";
import { polling, useLive } from "../use-live.ts";
import { nameOf } from "../words.ts";
import { ShareLink } from "./share-link.tsx";
import type { Table } from "./table.ts";

interface Props {
  table: Table;
  /** From the page's address. */
  invitation: string;
  act: Act;
}

const hostOf = (table: Table) => nameOf(table, table.game.players[0]?.playerId ?? "");

/** What can be done while a seat is open. */
export function Waiting({ table, invitation, act }: Props) {
  const { gameId, version } = table.game;
  if (!table.playerId) {
    if (invitation) return <Join table={table} invitation={invitation} act={act} />;
    return (
      <p>This link only lets you watch. To play, ask {hostOf(table)} for an invitation link.</p>
    );
  }

  const cancel = async () => {
    await site.cancelGame({ gameId, version });
    location.assign("/");
  };
  return (
    <>
      {table.invitation ? (
        <Invite gameId={gameId} invitation={table.invitation} />
      ) : (
        <QuickMatch gameId={gameId} />
      )}
      <small>To take both sides, be the other player in a private window.</small>
      <button type="button" onClick={() => act(cancel)}>
        Call off
      </button>
    </>
  );
}

function Invite({ gameId, invitation }: { gameId: string; invitation: string }) {
  const path = `/play/${gameId}?invitation=${invitation}`;
  // People also send what is in the address bar.
  useEffect(() => {
    history.replaceState(null, "", path);
    return () => history.replaceState(null, "", location.pathname);
  }, [path]);
  return (
    <ShareLink
      label="Invitation link"
      purpose="Send this to a friend. The first to accept it within a day plays against you."
      path={path}
    />
  );
}

function QuickMatch({ gameId }: { gameId: string }) {
  useLive(
    polling((signal) => site.keepWaiting({ gameId }, { signal }), 0),
    [],
  );
  return <p>Keep this tab open. The next person to ask for this game and clock will join you.</p>;
}

function Join({ table, invitation, act }: Props) {
  const { gameId } = table.game;
  const join = async (name: string) => {
    await site.setName({ name });
    await site.acceptInvitation({ gameId, invitation });
    location.replace(`/play/${gameId}`);
  };
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        const form = new FormData(event.currentTarget);
        act(() => join(String(form.get("name"))));
      }}
    >
      <p>{hostOf(table)} invites you to play this game.</p>
      <NameField />
      <button type="submit" class="primary">
        Join the game
      </button>
    </form>
  );
}

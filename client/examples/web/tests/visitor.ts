// People at Chromium. They find things by role and name, as a screen reader does.

import assert from "node:assert/strict";
import { after, afterEach } from "node:test";
import { setTimeout } from "node:timers/promises";
import type { Referee } from "@tictactoe/client";
import { type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";

const PIECES = ".cell:not(.ghost) .piece";

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic"],
  // People's browsers keep pages for the Back button.
  ignoreDefaultArgs: ["--disable-back-forward-cache"],
});
after(() => browser.close());

const pageErrors: Error[] = [];
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(pageErrors.splice(0), []);
});

export class Visitor {
  readonly page: Page;
  #lastPress = { x: 0, y: 0, time: 0 };

  private constructor(page: Page) {
    this.page = page;
  }

  /** A new person, with cookies of their own, until the test ends. */
  static async at(url: string, device: BrowserContextOptions = {}): Promise<Visitor> {
    const context = await browser.newContext({ viewport: { width: 1100, height: 720 }, ...device });
    const page = await context.newPage();
    page.on("pageerror", (error) => pageErrors.push(error));
    page.on("dialog", (dialog) => dialog.accept());
    await page.goto(url);
    return new Visitor(page);
  }

  get gameId() {
    return new URL(this.page.url()).pathname.split("/").at(-1);
  }

  /** From the home page. `how` is a button there. */
  async start(name: string, game: string, how: string, clock = "5 min + 3 s") {
    await this.page.getByLabel("Your name").fill(name);
    await this.page.getByRole("radio", { name: new RegExp(`^${game}`) }).check();
    await this.page.getByLabel("Clock").selectOption(clock);
    await this.press(how);
    await this.page.getByRole("grid").waitFor();
  }

  async press(name: string | RegExp) {
    await this.idle();
    const button = this.page.getByRole("button", { name, exact: true });
    // Two quick presses in one place would be a double tap.
    const box = await button.boundingBox();
    assert.ok(box);
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    const last = this.#lastPress;
    if (Math.hypot(x - last.x, y - last.y) < 30)
      await setTimeout(Math.max(0, last.time + 500 - Date.now()));
    await button.click();
    this.#lastPress = { x, y, time: Date.now() };
  }

  /** The seconds on each player's clock. */
  async clocks() {
    const shown = await this.page.getByRole("timer").allInnerTexts();
    const times = shown.map((text) => text.match(/(\d+):(\d+)/) ?? []);
    return times.map(([, minutes, seconds]) => 60 * Number(minutes) + Number(seconds));
  }

  /** The names of the calls that the page makes from now on, to the referee or the backend. */
  recordCalls(): string[] {
    const calls: string[] = [];
    this.page.on("request", (request) => {
      if (request.method() === "POST") calls.push(request.url().split("/").at(-1) ?? "");
    });
    return calls;
  }

  /** Waits for the last action's reply, before which the page takes no other. */
  idle() {
    return this.page.locator("[data-busy=false]").waitFor();
  }

  /** Both count from 1. */
  click(row: number, col: number) {
    return this.press(new RegExp(`^Row ${row}, column ${col}:`));
  }

  /** Clicks when it is this player's turn, and waits until the board has changed. */
  async play(row: number, col: number, { aimFirst = false } = {}) {
    await this.sees("status", "Your turn");
    const pieces = await this.page.locator(PIECES).count();
    await this.click(row, col);
    if (aimFirst) await this.click(row, col);
    await this.page.locator(PIECES).nth(pieces).waitFor();
  }

  sees(role: Parameters<Page["getByRole"]>[0], text: string | RegExp) {
    return this.page.getByRole(role).filter({ hasText: text }).first().waitFor();
  }

  seesCell(name: string) {
    return this.page.getByRole("button", { name, exact: true }).waitFor();
  }

  /** Checks that all of it is on the screen, without scrolling. */
  async hasInSight(thing: Locator) {
    const [box, screen] = [await thing.boundingBox(), this.page.viewportSize()];
    assert.ok(box && screen);
    const inside =
      box.y >= 0 && box.y + box.height <= screen.height && box.x + box.width <= screen.width;
    assert.ok(inside, `${thing} is at ${JSON.stringify(box)}`);
  }

  link(label: string) {
    return this.page.getByLabel(label).inputValue();
  }

  /** Checks that nothing sticks out sideways, and takes a picture if those are wanted. */
  async looksAt(name: string) {
    const width = await this.page.evaluate(() => document.documentElement.scrollWidth);
    assert.equal(width, this.page.viewportSize()?.width);
    const folder = process.env.SCREENSHOTS;
    if (folder) await this.page.screenshot({ path: `${folder}/${name}.png`, fullPage: true });
  }
}

/** Ann at a desk invites Bob, who has a phone. Ann moves first. */
export async function annAndBob(siteUrl: string, game: string, clock?: string) {
  const ann = await Visitor.at(siteUrl);
  await ann.start("Ann", game, "Invite a friend", clock);
  const invitation = await ann.link("Invitation link");
  const bob = await Visitor.at(invitation, PHONE);
  await bob.page.getByLabel("Your name").fill("Bob");
  await bob.press("Join the game");
  await bob.sees("listitem", "Bob (you)");
  return { ann, bob, invitation };
}

/** Ann's page, in a game with a guest who has none: the test acts for the guest. She is to move. */
export async function annAndGuest(
  { siteUrl, referee }: { siteUrl: string; referee: Referee },
  kind: string,
  { clock = "5 min + 3 s", device = {} } = {},
) {
  const ann = await Visitor.at(siteUrl, device);
  await ann.start("Ann", kind, "Invite a friend", clock);
  const guest = { gameId: ann.gameId, playerId: "guest" };
  const { game } = await referee.joinGame(guest);
  await ann.sees("status", "Your turn");
  return { ann, guest, hers: { ...guest, playerId: game.nextPlayerId } };
}

/** The same, after moves such as "2,2 1,3" were made for her and the guest. */
export async function annAfter(
  stack: { siteUrl: string; referee: Referee },
  kind: string,
  moves: string,
  device: BrowserContextOptions = {},
) {
  const table = await annAndGuest(stack, kind, { device });
  for (const [index, move] of moves.split(" ").entries()) {
    const [row, col] = move.split(",").map((number) => Number(number) - 1);
    await stack.referee.move({ ...(index % 2 === 0 ? table.hers : table.guest), row, col });
  }
  const [row, col] = moves.split(" ").at(-1)?.split(",") ?? [];
  await table.ann.sees("status", `played row ${row}, column ${col}. Your turn`);
  return table;
}

/** Plays moves such as "2,2 1,3" by turns. */
export async function alternate(first: Visitor, second: Visitor, moves: string) {
  for (const [index, move] of moves.split(" ").entries()) {
    const [row = 0, col = 0] = move.split(",").map(Number);
    await (index % 2 === 0 ? first : second).play(row, col);
  }
}

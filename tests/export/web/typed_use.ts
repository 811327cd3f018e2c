// scripts/check-web holds this to the declarations that an export of burn_dissolve writes.
import { create, type Player } from "./burn_dissolve.js";

const player: Player = await create(document.createElement("canvas"), { values: { progress: 0.5 } });
player.set("progress", null);
player.set("embers", [[0, "#ffffff"]]);
await player.setSource("source", document.createElement("video"));
// @ts-expect-error No such parameter.
player.set("progres", 0.5);
// @ts-expect-error Not a number.
player.set("progress", "half");
// @ts-expect-error Not a picture.
await player.setSource("progress", new Image());

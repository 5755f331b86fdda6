// Adds a command: /roll, or /roll 20.
import { Plugin } from "ndfc";

export const plugin = new Plugin("roll");

const help = "Rolls a die of 6 sides, or of as many as you say.";
plugin.command({ name: "roll", help }, (call) => {
  const sides = call.args || "6";
  if (!/^\d{1,6}$/.test(sides) || Number(sides) < 2) {
    return "Give 2 to 999999 sides, as in /roll 20.";
  }
  return `${call.sender_name} rolls ${1 + Math.floor(call.roll * Number(sides))}.`;
});

await plugin.main(import.meta);

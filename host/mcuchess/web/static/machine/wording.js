// The wizard's words are written for a keyboard. Here they are fitted to buttons and fields.

// By topic, for the questions that take free text. Any other such question gets a field.
const FREE_TEXT = {
  jog: ({ about }, aim) => ({
    text: aim ?? `Bring the magnet to ${about === "mark" ? "the mark" : `the centre of ${about}`}.`,
    buttons: { "": "it is there" },
  }),
  sensor: ({ about }) => ({
    text: `Put the piece on ${about}.`,
    buttons: { "": "it is there", s: "skip the sensors" },
  }),
  light: ({ text, about }) => ({
    text: `${text.split(";")[0]}: where is it lit?`,
    buttons: {
      "": about === "--" ? "nowhere" : `at ${about}`,
      ...(about !== "--" && { "--": "nowhere" }),
      s: "skip the lights",
    },
    field: "Somewhere else, such as c3",
  }),
  profile: ({ text }) => ({
    text,
    buttons: { cornell: "cornell", corexy: "corexy" },
    field: "Your own profile's name",
  }),
};

/** The line in which the wizard has said where to jog to. It does so only before the first jog. */
export const aimIn = (said) => said.findLast((line) => line.startsWith("Bring the magnet"));

/** The question's `text`, its `buttons` by their answers, and the label of any `field`. */
export function shapeOf(question, aim) {
  if (!question) return { text: "The machine is at work…", buttons: {} };
  const { topic, text, choices, span, waits } = question;
  if (waits) return { text: text.replace(/ Press Enter\.$/, ""), buttons: { "": "continue" } };
  if (span) return { text, buttons: {}, field: `${span[0]} to ${span[1]} ${span[2]}` };
  if (Object.keys(choices).length) return { text, buttons: choices };
  return FREE_TEXT[topic]?.(question, aim) ?? { text, buttons: {}, field: "Your answer" };
}

/** What was said before a question, but for what its `text` or its buttons say too. */
export function remarks(said, text = "") {
  const fitted = (line) =>
    line
      .replace("answer g", "press Grip")
      .replace(", or -- for none", "")
      .replace(/ s leaves .*/, "");
  return said
    .filter((line) => line !== text)
    .map(fitted)
    .join("\n");
}

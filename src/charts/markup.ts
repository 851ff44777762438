/** Text as it must be written in XML or HTML, in an element or a double-quoted attribute. */
export const escapeMarkup = (text: string): string =>
  text.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, ' ').replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** Matches ripgrep's regex syntax against UTF-8 bytes, in time linear in the text. */
@NullMarked
package dev.toolhost.tools.search.regex;

import org.jspecify.annotations.NullMarked;

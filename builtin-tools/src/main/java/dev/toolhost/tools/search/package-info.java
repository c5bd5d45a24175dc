/** The tools that find files by name and by content. */
@NullMarked
package dev.toolhost.tools.search;

import org.jspecify.annotations.NullMarked;

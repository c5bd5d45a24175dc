/** Glob matching, shared by permission rules, search tools and ignore files. Not for plugins. */
@NullMarked
package dev.toolhost.api.glob;

import org.jspecify.annotations.NullMarked;

/** Backs users' resources with the built-in tools' folder walk and database code. */
@NullMarked
package dev.toolhost.app.extension;

import org.jspecify.annotations.NullMarked;

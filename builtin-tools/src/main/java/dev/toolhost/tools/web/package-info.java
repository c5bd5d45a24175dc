/** The tool that fetches web pages. */
@NullMarked
package dev.toolhost.tools.web;

import org.jspecify.annotations.NullMarked;

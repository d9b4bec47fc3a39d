// Well-known libraries of all languages, for estimating the kind of a project or of a file.

/** Matches the dependencies in a manifest. */
export const UI_FRAMEWORK =
  /"(react|react-native|vue|svelte|next|nuxt|solid-js|@angular\/core)"\s*:/;
export const SERVICE_FRAMEWORK =
  /\b(express|fastify|koa|hono|nestjs|django|flask|fastapi|gin-gonic|labstack|go-chi|axum|actix-web|spring-boot|laravel|symfony)\b/i;

/** Matches source that imports a network, file system, process or database library. */
export const IO_IMPORT =
  /^\s*(?:import\b|from\b|use\b|(?:const|let|var)\b.*require\(|").*\b(?:https?|net|fs|child_process|subprocess|socket|sql|sqlite3?|sqlalchemy|sqlx|pg|mysql2?|mongodb|mongoose|prisma|redis|axios|requests|httpx|reqwest|express|fastify|flask|django|fastapi|jdbc|Illuminate|Doctrine)\b|\bfetch\(/m;

export const UI_TEST_LIBRARY = /playwright|cypress|selenium|puppeteer|testing-library/;
/** Test frameworks that have no built-in runner of the same name. */
export const OTHER_TEST_FRAMEWORK = /\b(junit|phpunit|rspec)\b/i;

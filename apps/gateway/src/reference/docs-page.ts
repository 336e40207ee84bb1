/** The page that shows the OpenAPI document. All that it loads comes from the gateway. */
export const DOCS_PAGE = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <meta
      http-equiv="content-security-policy"
      content="default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'"
    />
    <title>Proofloop API</title>
    <link rel="icon" href="data:," />
    <link rel="stylesheet" href="../swagger-ui/swagger-ui.css" />
  </head>
  <body>
    <div id="docs"></div>
    <script src="../swagger-ui/swagger-ui-bundle.js"></script>
    <script src="../swagger-ui/start.js"></script>
  </body>
</html>
`;

/** Left to itself, Swagger UI would send the document's address to an outside validator. */
export const START_SCRIPT = `SwaggerUIBundle({
  url: 'openapi.json',
  dom_id: '#docs',
  deepLinking: true,
  validatorUrl: null,
});
`;

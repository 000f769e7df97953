-- Drives the server through Neovim's own client, which has been set up by the lines of the manual.
-- Neovim counts columns in bytes, so each is right only if both sides agree on UTF-16.

local MAIN = {
  'use "共 有.antics"',
  "machine 蟻 {",
  "  # 残りの力",
  "  var 体力 = 3",
  '  state 歩く { tick { print("🐜𠮷 {体力} {速さ}") } }',
  "  state 休む",
  '  when "🐜" != "" and 体力 < 1 -> 休み',
  "}",
}

local function same(found, wanted)
  assert(vim.deep_equal(found, wanted), ("found %s, wanted %s"):format(vim.inspect(found), vim.inspect(wanted)))
end

local function await(what, is_so)
  assert(vim.wait(30000, is_so, 10), "never came: " .. what)
end

local function line(row)
  return vim.fn.getline(row)
end

local function go_to(row, word)
  vim.api.nvim_win_set_cursor(0, { row, assert(line(row):find(word, 1, true)) - 1 })
end

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local function ask(method, more)
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local params = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, client.offset_encoding), more or {})
  local reply = assert(client:request_sync("textDocument/" .. method, params, 30000, vim.api.nvim_get_current_buf()))
  return reply.result, reply.err
end

local function run()
  vim.fn.writefile({ "\u{feff}let 速さ = 2\r" }, "共 有.antics")
  vim.fn.writefile(MAIN, "蟻.antics")
  vim.cmd.edit("蟻.antics")
  local main = vim.api.nvim_get_current_buf()

  await("an error", function() return #errors() > 0 end)
  local found = errors()[1]
  same({ #errors(), found.lnum, line(7):sub(found.col + 1, found.end_col) }, { 1, 6, "休み" })

  vim.api.nvim_win_set_cursor(0, { 7, #line(7) - #"み" })
  local item = vim.iter((ask("completion"))):find(function(it) return it.label == "休む" end)
  vim.lsp.util.apply_text_edits({ item.textEdit }, main, "utf-16")
  same(line(7), '  when "🐜" != "" and 体力 < 1 -> 休むみ')
  vim.cmd("normal! $x")
  await("no error", function() return #errors() == 0 end)

  go_to(5, "体力")
  assert(ask("hover").contents.value:find("var 体力: int = 3\n```\n\n残りの力", 1, true))
  local references = vim.lsp.util.locations_to_items(ask("references", { context = { includeDeclaration = true } }), "utf-16")
  same(vim.tbl_map(function(it) return it.text:sub(it.col, it.end_col - 1) end, references), { "体力", "体力", "体力" })
  same(vim.tbl_map(function(it) return it.name end, ask("documentSymbol")[1].children), { "体力", "歩く", "休む" })
  local _, refusal = ask("rename", { newName = "速さ" })
  assert(refusal.message:find("mean something else", 1, true))

  go_to(5, "速さ")
  vim.lsp.buf.rename("pace")
  await("the rename", function() return line(5):find("{pace}", 1, true) ~= nil end)
  same(line(5), '  state 歩く { tick { print("🐜𠮷 {体力} {pace}") } }')
  go_to(5, "pace")
  -- Neovim waits a while before it tells of a change in another buffer.
  await("the other file's change", function() return #ask("definition") == 1 end)
  vim.lsp.buf.definition()
  await("the jump", function() return vim.api.nvim_get_current_buf() ~= main end)
  same({ vim.fn.expand("%:t"), line(1), vim.fn.col(".") }, { "共 有.antics", "let pace = 2", 5 })

  vim.fn.setline(1, 'let  pace="🐜"+"蟻"')
  vim.lsp.buf.format({ timeout_ms = 30000 })
  same(vim.fn.getline(1, "$"), { 'let pace = "🐜" + "蟻"' })

  local client = vim.lsp.get_clients()[1]
  client:stop()
  await("the server's end", function() return vim.lsp.get_client_by_id(client.id) == nil end)
end

local is_well, cause = xpcall(run, debug.traceback)
io.stdout:write(is_well and "Neovim: passed\n" or cause .. "\n")
vim.cmd(is_well and "qall!" or "cquit!")

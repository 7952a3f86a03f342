; The keywords, and the routine behind each.

TOKEN_FOR     = $81
TOKEN_DATA    = $83
TOKEN_GOTO    = $AB
TOKEN_GOSUB   = $B0
TOKEN_REM     = $B2
TOKEN_PRINT   = $BA
TOKEN_TAB     = $C0
TOKEN_TO      = $C1
TOKEN_FN      = $C2
TOKEN_SPC     = $C3
TOKEN_THEN    = $C4
TOKEN_AT      = $C5
TOKEN_NOT     = $C6
TOKEN_STEP    = $C7
TOKEN_PLUS    = $C8
TOKEN_MINUS   = $C9
TOKEN_GREATER = $CF
TOKEN_EQUAL   = $D0
TOKEN_LESS    = $D1
TOKEN_SGN     = $D2
TOKEN_USR     = $D5
TOKEN_FRE     = $D6
TOKEN_SCRN    = $D7
TOKEN_POS     = $D9
TOKEN_LEN     = $E3
TOKEN_LEFT    = $E8
TOKEN_RIGHT   = $E9
TOKEN_MID     = $EA

#ruledef
{
    ; Text in which bit 7 means that another character follows.
    spell {text} => (text | ((1 << $sizeof(text)) / 255 - 1) << 7)[$sizeof(text) - 1:0]
}

; ---- keywords
; In token order from $80. A zero ends the table.
keywords:
    spell "END"                 ; $80
    spell "FOR"
    spell "NEXT"
    spell "DATA"
    spell "INPUT"
    spell "DEL"
    spell "DIM"
    spell "READ"
    spell "GR"                  ; $88
    spell "TEXT"
    spell "PR#"
    spell "IN#"
    spell "CALL"
    spell "PLOT"
    spell "HLIN"
    spell "VLIN"
    spell "HGR2"                ; $90
    spell "HGR"
    spell "HCOLOR="
    spell "HPLOT"
    spell "DRAW"
    spell "XDRAW"
    spell "HTAB"
    spell "HOME"
    spell "ROT="                ; $98
    spell "SCALE="
    spell "SHLOAD"
    spell "TRACE"
    spell "NOTRACE"
    spell "NORMAL"
    spell "INVERSE"
    spell "FLASH"
    spell "COLOR="              ; $A0
    spell "POP"
    spell "VTAB"
    spell "HIMEM:"
    spell "LOMEM:"
    spell "ONERR"
    spell "RESUME"
    spell "RECALL"
    spell "STORE"               ; $A8
    spell "SPEED="
    spell "LET"
    spell "GOTO"
    spell "RUN"
    spell "IF"
    spell "RESTORE"
    spell "&"
    spell "GOSUB"               ; $B0
    spell "RETURN"
    spell "REM"
    spell "STOP"
    spell "ON"
    spell "WAIT"
    spell "LOAD"
    spell "SAVE"
    spell "DEF"                 ; $B8
    spell "POKE"
    spell "PRINT"
    spell "CONT"
    spell "LIST"
    spell "CLEAR"
    spell "GET"
    spell "NEW"
    spell "TAB("                ; $C0
    spell "TO"
    spell "FN"
    spell "SPC("
    spell "THEN"
    spell "AT"
    spell "NOT"
    spell "STEP"
    spell "+"                   ; $C8
    spell "-"
    spell "*"
    spell "/"
    spell "^"
    spell "AND"
    spell "OR"
    spell ">"
    spell "="                   ; $D0
    spell "<"
    spell "SGN"
    spell "INT"
    spell "ABS"
    spell "USR"
    spell "FRE"
    spell "SCRN("
    spell "PDL"                 ; $D8
    spell "POS"
    spell "SQR"
    spell "RND"
    spell "LOG"
    spell "EXP"
    spell "COS"
    spell "SIN"
    spell "TAN"                 ; $E0
    spell "ATN"
    spell "PEEK"
    spell "LEN"
    spell "STR$"
    spell "VAL"
    spell "ASC"
    spell "CHR$"
    spell "LEFT$"               ; $E8
    spell "RIGHT$"
    spell "MID$"
    byte 0

#piece
; ---- statement_routines
; For tokens $80 to $BF. Each is entered by RTS, hence the - 1, with the next text byte in A
; and the flags of CHRGET.
statement_routines:
    word statement_end - 1
    word statement_for - 1
    word statement_next - 1
    word skip_statement - 1                     ; DATA
    word statement_input - 1
    word statement_del - 1
    word statement_dim - 1
    word statement_read - 1
    word statement_gr - 1
    word statement_text - 1
    word statement_pr - 1
    word statement_in - 1
    word statement_call - 1
    word statement_plot - 1
    word statement_hlin - 1
    word statement_vlin - 1
    word hires_page_2 - 1                       ; HGR2
    word hires_page_1 - 1                       ; HGR
    word statement_hcolor - 1
    word statement_hplot - 1
    word statement_draw - 1
    word statement_xdraw - 1
    word statement_htab - 1
    word HOME - 1
    word statement_rot - 1
    word statement_scale - 1
    word statement_shload - 1
    word statement_trace - 1
    word statement_notrace - 1
    word statement_normal - 1
    word statement_inverse - 1
    word statement_flash - 1
    word statement_color - 1
    word statement_pop - 1
    word statement_vtab - 1
    word statement_himem - 1
    word statement_lomem - 1
    word statement_onerr - 1
    word statement_resume - 1
    word statement_recall - 1
    word statement_store - 1
    word statement_speed - 1
    word statement_let - 1
    word statement_goto - 1
    word statement_run - 1
    word statement_if - 1
    word statement_restore - 1
    word AMPERSAND_JUMP - 1                     ; &
    word statement_gosub - 1
    word statement_return - 1
    word skip_line - 1                          ; REM
    word statement_stop - 1
    word statement_on - 1
    word statement_wait - 1
    word statement_load - 1
    word statement_save - 1
    word statement_def - 1
    word statement_poke - 1
    word statement_print - 1
    word statement_cont - 1
    word statement_list - 1
    word statement_clear - 1
    word statement_get - 1
    word statement_new - 1

#piece
; ---- value_routines
; For the tokens from + to CHR$, likewise less 1.
value_routines:
    word add_arg - 1
    word subtract_arg - 1
    word multiply_arg - 1
    word divide_arg - 1
    word power_arg - 1
    word logical_and - 1
    word logical_or - 1
; The three relation signs need no routine, which leaves six bytes for this:
; ---- zero_value
; What an unset variable of any type reads as.
zero_value:
    byte 0, 0, 0, 0, 0, 0
    word function_sgn - 1
    word function_int - 1
    word function_abs - 1
    word function_usr - 1
    word function_fre - 1
    word function_scrn - 1
    word function_pdl - 1
    word function_pos - 1
    word function_sqr - 1
    word function_rnd - 1
    word function_log - 1
    word function_exp - 1
    word function_cos - 1
    word function_sin - 1
    word function_tan - 1
    word function_atn - 1
    word function_peek - 1
    word function_len - 1
    word function_str - 1
    word function_val - 1
    word function_asc - 1
    word function_chr - 1

; ---- function_rnd (RND, $EFAE)
; A positive argument steps the seed, a negative one starts afresh from itself, and
; zero repeats the last result.
; Out:   FAC and RANDOM_SEED
; Uses:  all
#entry $EFAE
function_rnd:
        jsr sign_of_fac
        bmi .scramble
        tax
        ldy #0
        lda #RANDOM_SEED
        jsr load_fac
        txa
        beq .store
        lda #<random_multiplier
        jsr multiply_constant
        lda #<random_increment
        jsr add_constant
.scramble:
        lsr FAC_SIGN
        ldy FAC+1
        lda FAC+4
        sty FAC+4
        sta FAC+1
        ldy FAC_EXPONENT
        sty FAC_GUARD
        lda #128
        jsr normalise
.store: ldx #RANDOM_SEED
        jmp store_fac_in_page_zero

//! Branches and loops.

use super::{puts, puts_with};

#[test]
fn cases_fall_through_from_wherever_they_start() {
    let declarations = "
        int trail(int selector) {
            int digits = 0;
            switch (selector) {
                int unused;
                case 1: digits = digits * 10 + 1;
                default: digits = digits * 10 + 2;
                case 3: case 4: digits = digits * 10 + 3; if (selector == 4) break;
                case 5: digits = digits * 10 + 5; break;
                case 6: return -1;
            }
            return digits;
        }";
    puts(declarations, "for (int i = one; i < 7; i++) put(trail(i));", &[1235.0, 235.0, 35.0, 3.0, 5.0, -1.0]);
}

#[test]
fn continue_reaches_the_step_and_the_last_test() {
    let body = "
        int sum = 0, i = 0;
        do { if (++i == 2) continue; sum += i; } while (i < 3 * one); put(sum);
        for (i = 0; i < 4; i += one) { switch (i) { case 1: continue; case 2: break; } sum += 10; } put(sum);";
    puts("", body, &[4.0, 34.0]);
}

#[test]
fn a_condition_may_declare_a_variable() {
    let body = "int left = 3 * one; while (int now = left--) put(now); if (int zero = one - 1) put(9); else if (int two = zero + 2) put(two);";
    puts("", body, &[3.0, 2.0, 1.0, 2.0]);
}

#[test]
fn a_long_else_if_chain_takes_one_arm() {
    let arms: String = (0..40).map(|arm| format!("if (x <= {arm}) put({arm}); else ")).collect();
    puts("", &format!("int x = 25 * one; {arms} put(-1); put(100);"), &[25.0, 100.0]);
}

const NOTED: &str = "bool noted(int x) { put(x); return x > 1; }";
const CHOICES: &str = "bool b = noted(one) && noted(2); b = noted(3) || noted(4); put(one ? noted(5) : noted(6));";

#[test]
fn hlsl_2021_evaluates_only_what_it_must() {
    puts(NOTED, CHOICES, &[1.0, 3.0, 5.0, 1.0]);
}

#[test]
fn hlsl_2018_evaluates_both_sides() {
    puts_with("-HV 2018", NOTED, CHOICES, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 1.0]);
}

#[test]
fn a_loops_variable_outlives_it_before_hlsl_2021() {
    let body = "int i = 9; { for (int i = 0; i < 2 * one; i++) {} put(i); for (int i = 5; i < 6; i++) {} put(i); }";
    puts_with("-HV 2018", "", body, &[2.0, 6.0]);
    puts("", body, &[9.0, 9.0]);
}
